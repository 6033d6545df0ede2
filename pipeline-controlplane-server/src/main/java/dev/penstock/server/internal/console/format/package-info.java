/** The text, badges and links that all console templates use. Start at {@code DisplayText}. */
@NullMarked
package dev.penstock.server.internal.console.format;

import org.jspecify.annotations.NullMarked;
