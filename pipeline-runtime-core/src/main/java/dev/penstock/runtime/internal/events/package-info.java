/** Delivers run events to subscribers, lineage among them. Start at {@code EventDelivery}. */
@NullMarked
package dev.penstock.runtime.internal.events;

import org.jspecify.annotations.NullMarked;
