/** The pages for browsers. */
@NullMarked
package dev.penstock.server.internal.console;

import org.jspecify.annotations.NullMarked;
