/** The port through which outputs are staged and published. */
@NullMarked
package dev.penstock.runtime.internal.sink;

import org.jspecify.annotations.NullMarked;
