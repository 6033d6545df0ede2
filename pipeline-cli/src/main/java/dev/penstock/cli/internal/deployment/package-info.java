@NullMarked
package dev.penstock.cli.internal.deployment;

import org.jspecify.annotations.NullMarked;
