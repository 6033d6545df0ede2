/** Reads what Airflow, Dagster and a parent run pass in. {@code DagsterSession} reports back. */
@NullMarked
package dev.penstock.runtime.internal.orchestrator;

import org.jspecify.annotations.NullMarked;
