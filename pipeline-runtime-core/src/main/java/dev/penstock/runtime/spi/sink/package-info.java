/**
 * What you implement to give Penstock a new place to publish to. Start with {@link
 * dev.penstock.runtime.spi.sink.SinkProvider}, and then read {@link
 * dev.penstock.runtime.spi.sink.Sink}.
 *
 * <p>You implement {@code SinkProvider}, {@code SinkType} and the interfaces whose names end in
 * {@code Sink}, so they gain only default methods. Only Penstock implements the other interfaces,
 * which may gain methods, as the enums may gain constants.
 */
@NullMarked
package dev.penstock.runtime.spi.sink;

import org.jspecify.annotations.NullMarked;
