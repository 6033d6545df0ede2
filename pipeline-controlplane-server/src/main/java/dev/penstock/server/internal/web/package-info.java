/** What every route shares: who is calling, how often, and how a failure is answered. */
@NullMarked
package dev.penstock.server.internal.web;

import org.jspecify.annotations.NullMarked;
