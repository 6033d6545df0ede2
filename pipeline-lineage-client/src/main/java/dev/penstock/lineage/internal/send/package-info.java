/** The transports. Each returns only once its backend has the event. */
@NullMarked
package dev.penstock.lineage.internal.send;

import org.jspecify.annotations.NullMarked;
