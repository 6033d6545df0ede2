/** A pipeline definition as the store keeps it, and its reader. */
@NullMarked
package dev.penstock.runtime.internal.spec;

import org.jspecify.annotations.NullMarked;
