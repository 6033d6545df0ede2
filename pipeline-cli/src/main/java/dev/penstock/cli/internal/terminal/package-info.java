/** Draws tables, trees and progress lines for people. Start at {@code TextTable}. */
@NullMarked
package dev.penstock.cli.internal.terminal;

import org.jspecify.annotations.NullMarked;
