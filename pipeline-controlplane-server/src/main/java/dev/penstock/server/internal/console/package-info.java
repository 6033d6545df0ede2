/** The web console: its routes, sign-in and forms. Start at {@code ConsoleRoutes}. */
@NullMarked
package dev.penstock.server.internal.console;

import org.jspecify.annotations.NullMarked;
