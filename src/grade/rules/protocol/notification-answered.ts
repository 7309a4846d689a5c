import { eachBreach } from '../core/check-rule.js';
import { defineRule } from '../core/rule.js';

export const notificationAnswered = defineRule({
  id: 'notification-answered',
  severity: 'error',
  needs: 'protocol',
  part: 'definitions',
  summary:
    'The server replied to a notification, and strict clients hang up on a reply with no ID. Over HTTP, where most clients skip that body, it is a warning.',
  fix: 'Send nothing for a message that has no id, even if you do not know its method. Over HTTP, answer 202 with no body.',
  check: eachBreach({ 'notification-answered': 'error', 'notification-body': 'warning' }),
});
