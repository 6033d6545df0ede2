/**
 * What stands in for a Kafka cluster, its producers and a scheduler. A real job needs none of it.
 */
@NullMarked
package dev.penstock.examples.stream.demo;

import org.jspecify.annotations.NullMarked;
