/** The store through its server. */
@NullMarked
package dev.penstock.controlplane.internal.http;

import org.jspecify.annotations.NullMarked;
