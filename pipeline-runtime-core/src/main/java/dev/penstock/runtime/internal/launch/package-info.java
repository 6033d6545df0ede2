/** Takes a request to a claim, and on to a result. Start at {@code DefaultPipelineRuntime}. */
@NullMarked
package dev.penstock.runtime.internal.launch;

import org.jspecify.annotations.NullMarked;
