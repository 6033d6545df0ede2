/** From arguments and variables to a request and a store. */
@NullMarked
package dev.penstock.runtime.internal.launch;

import org.jspecify.annotations.NullMarked;
