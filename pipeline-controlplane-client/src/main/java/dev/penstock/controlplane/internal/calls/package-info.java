/** The store as calls with named arguments: what an HTTP client and its server have in common. */
@NullMarked
package dev.penstock.controlplane.internal.calls;

import org.jspecify.annotations.NullMarked;
