/** What a run is about, and who launched it. Start at {@code DefaultRunContext}. */
@NullMarked
package dev.penstock.runtime.internal.model.context;

import org.jspecify.annotations.NullMarked;
