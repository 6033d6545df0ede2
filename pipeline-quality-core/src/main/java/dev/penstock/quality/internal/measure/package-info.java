/**
 * What an engine is asked to measure ({@code MetricPlan}), and what it finds ({@code
 * MetricValues}). Nothing here judges.
 */
@NullMarked
package dev.penstock.quality.internal.measure;

import org.jspecify.annotations.NullMarked;
