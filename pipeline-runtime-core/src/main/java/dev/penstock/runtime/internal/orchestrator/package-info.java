@NullMarked
package dev.penstock.runtime.internal.orchestrator;

import org.jspecify.annotations.NullMarked;
