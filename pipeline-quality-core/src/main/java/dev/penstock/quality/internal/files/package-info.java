/** Data files: which of them hold rows, and in what format and encoding. */
@NullMarked
package dev.penstock.quality.internal.files;

import org.jspecify.annotations.NullMarked;
