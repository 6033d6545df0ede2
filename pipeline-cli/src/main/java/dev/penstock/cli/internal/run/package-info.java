/** The commands that start, inspect and recover runs. Start at {@code RunCommand}. */
@NullMarked
package dev.penstock.cli.internal.run;

import org.jspecify.annotations.NullMarked;
