/** The work that a server does between requests. Start at {@code BackgroundTasks}. */
@NullMarked
package dev.penstock.server.internal.background;

import org.jspecify.annotations.NullMarked;
