@NullMarked
package dev.penstock.cli.internal.governance;

import org.jspecify.annotations.NullMarked;
