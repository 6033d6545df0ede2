/**
 * Tests for jobs, starting at {@link dev.penstock.testkit.PipelineTest}, and the contract suites
 * for stores and sinks.
 */
@NullMarked
package dev.penstock.testkit;

import org.jspecify.annotations.NullMarked;
