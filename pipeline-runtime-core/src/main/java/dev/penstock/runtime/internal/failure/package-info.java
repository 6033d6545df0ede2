/** What kind of failure an exception is, and what may be said of it. */
@NullMarked
package dev.penstock.runtime.internal.failure;

import org.jspecify.annotations.NullMarked;
