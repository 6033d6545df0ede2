/** The command {@code alerts}. */
@NullMarked
package dev.penstock.cli.internal.alert;

import org.jspecify.annotations.NullMarked;
