/** The records behind the public interfaces, in the shape in which they are stored. */
@NullMarked
package dev.penstock.runtime.internal.model;

import org.jspecify.annotations.NullMarked;
