/** The commands that validate, compare and deploy definitions. Start at {@code DeployCommand}. */
@NullMarked
package dev.penstock.cli.internal.deployment;

import org.jspecify.annotations.NullMarked;
