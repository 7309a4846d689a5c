import { formatNumber } from '../../../base/text.js';
import { isRefuted } from '../core/app-rule.js';
import { LIMITS } from '../core/limits.js';
import { defineRule, wholeServer } from '../core/rule.js';
import { cutOf } from '../core/text-cut.js';

export const instructionsTooLong = defineRule({
  id: 'instructions-too-long',
  severity: 'warning',
  needs: 'listing',
  part: 'cost',
  summary:
    "The server's instructions are longer than the `instructionChars` budget. Apps send them in every conversation, and some cut them.",
  fix: 'Put the key rule first, and move what concerns one tool into its description.',
  clients: LIMITS.textChars.clients,
  check: wholeServer((context) => {
    const {
      evidence: { listing },
      budgets,
    } = context;
    const text = listing.instructions ?? '';
    if (text.length <= budgets.instructionChars) return null;
    const length = `${formatNumber(text.length)} characters`;
    const cut = cutOf(text);
    const arrivedWhole =
      cut && isRefuted(context, cut.clients, ({ instructions }) => instructions?.upFront === text.length);
    const { where, clients, evidence } = (arrivedWhole ? null : cut) ?? {
      where: `the budget is ${formatNumber(budgets.instructionChars)}`,
      clients: [],
      evidence: length,
    };
    return { path: 'instructions', clients, evidence, message: `The instructions have ${length}, and ${where}.` };
  }),
});
