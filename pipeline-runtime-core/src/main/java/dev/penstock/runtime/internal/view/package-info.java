/** The JSON that the command and the REST API print for programs. Start at {@code RunViews}. */
@NullMarked
package dev.penstock.runtime.internal.view;

import org.jspecify.annotations.NullMarked;
