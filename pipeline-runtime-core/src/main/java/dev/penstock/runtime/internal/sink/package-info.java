/** Finds the installed sinks, and interprets their failures. Start with {@code InstalledSinks}. */
@NullMarked
package dev.penstock.runtime.internal.sink;

import org.jspecify.annotations.NullMarked;
