/** The commands that check data and draft contracts. Start at {@code CheckCommand}. */
@NullMarked
package dev.penstock.cli.internal.quality;

import org.jspecify.annotations.NullMarked;
