/** The {@code pipeline} command. Its flags and output are the interface; these classes are not. */
@NullMarked
package dev.penstock.cli.internal;

import org.jspecify.annotations.NullMarked;
