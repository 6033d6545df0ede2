/** Classifies an exception, and describes it with no secret. Start at {@code FailureAnalysis}. */
@NullMarked
package dev.penstock.runtime.internal.failure;

import org.jspecify.annotations.NullMarked;
