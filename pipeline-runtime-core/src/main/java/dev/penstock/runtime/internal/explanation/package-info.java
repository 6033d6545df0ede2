/** The evidence that {@code assets explain} shows. Start at {@code StoredExplanation}. */
@NullMarked
package dev.penstock.runtime.internal.explanation;

import org.jspecify.annotations.NullMarked;
