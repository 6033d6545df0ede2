/**
 * The {@code pipeline} command, whose flags and output are the interface; these classes are not.
 * {@code Main} lists the commands, and each group of them has a package below this one.
 */
@NullMarked
package dev.penstock.cli.internal;

import org.jspecify.annotations.NullMarked;
