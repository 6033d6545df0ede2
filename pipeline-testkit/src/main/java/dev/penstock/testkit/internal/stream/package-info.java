/**
 * Runs a stream for a test, with no broker ({@code BrokerlessStream}) or on a real one, where its
 * job can be killed or frozen at any stage ({@code StreamWorker}).
 */
@NullMarked
package dev.penstock.testkit.internal.stream;

import org.jspecify.annotations.NullMarked;
