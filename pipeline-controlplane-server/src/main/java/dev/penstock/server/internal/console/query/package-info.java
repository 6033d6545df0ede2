/** The read-only queries behind the console's pages and figures, within the caller's scope. */
@NullMarked
package dev.penstock.server.internal.console.query;

import org.jspecify.annotations.NullMarked;
