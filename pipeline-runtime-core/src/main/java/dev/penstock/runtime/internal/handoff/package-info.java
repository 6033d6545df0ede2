/** What an orchestrator tells a launch, and what it is told in return. */
@NullMarked
package dev.penstock.runtime.internal.handoff;

import org.jspecify.annotations.NullMarked;
