/** The command {@code cost}. */
@NullMarked
package dev.penstock.cli.internal.cost;

import org.jspecify.annotations.NullMarked;
