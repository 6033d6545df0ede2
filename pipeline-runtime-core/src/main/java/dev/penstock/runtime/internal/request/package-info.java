/** Turns flags, files and variables into a request or a context. Start at {@code RequestParser}. */
@NullMarked
package dev.penstock.runtime.internal.request;

import org.jspecify.annotations.NullMarked;
