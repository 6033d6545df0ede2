/** Delivery of the outbox to its subscribers, lineage among them. */
@NullMarked
package dev.penstock.runtime.internal.events;

import org.jspecify.annotations.NullMarked;
