/**
 * Sends the alerts that the store has queued to webhooks, Slack and mail. Start at {@link
 * dev.penstock.runtime.internal.alert.AlertDelivery}.
 */
@NullMarked
package dev.penstock.runtime.internal.alert;

import org.jspecify.annotations.NullMarked;
