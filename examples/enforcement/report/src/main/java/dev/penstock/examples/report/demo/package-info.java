/**
 * Stands in for a database, a Kafka cluster, a scheduler and an approver, and runs the whole
 * platform once.
 */
@NullMarked
package dev.penstock.examples.report.demo;

import org.jspecify.annotations.NullMarked;
