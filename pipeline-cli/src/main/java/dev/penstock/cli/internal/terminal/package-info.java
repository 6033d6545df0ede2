@NullMarked
package dev.penstock.cli.internal.terminal;

import org.jspecify.annotations.NullMarked;
