/** One attempt, from its claim to its result. */
@NullMarked
package dev.penstock.runtime.internal.run;

import org.jspecify.annotations.NullMarked;
