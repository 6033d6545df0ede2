/** The sink for folders on a local or mounted disk. Start with {@code DirectorySink}. */
@NullMarked
package dev.penstock.boundary.internal.sink.directory;

import org.jspecify.annotations.NullMarked;
