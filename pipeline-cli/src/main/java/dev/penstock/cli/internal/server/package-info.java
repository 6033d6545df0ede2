/** The commands that start the server and manage its tokens. Start at {@code ServeCommand}. */
@NullMarked
package dev.penstock.cli.internal.server;

import org.jspecify.annotations.NullMarked;
