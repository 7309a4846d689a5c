// Small source trees and folders of text, as maps from a path to its content.
import { AUTHORS, BOOKS, csv, LOANS } from './library.js';

export type Files = Record<string, string>;

const README: string = '# Lending\n\nWorks out the fines for overdue library loans.\n';

export const PYTHON_PROJECT: Files = {
  'README.md': README,
  'pyproject.toml': '[project]\nname = "lending"\nversion = "0.3.0"\n',
  'lending/__init__.py': '',
  'lending/loans.py': `from dataclasses import dataclass


@dataclass
class Loan:
    book_id: int
    days_late: int

    def is_overdue(self) -> bool:
        return self.days_late > 0
`,
  'lending/fines.py': `from lending.loans import Loan

DAILY_FINE = 25


def fine(loan: Loan) -> int:
    """The fine in cents."""
    return loan.days_late * DAILY_FINE if loan.is_overdue() else 0


def total_fines(loans: list[Loan]) -> int:
    # TODO: cap the total for each member
    return sum(fine(loan) for loan in loans)
`,
  'tests/test_fines.py': `from lending.fines import fine
from lending.loans import Loan


def test_fine():
    assert fine(Loan(1, 2)) == 50
`,
};

export const GO_PROJECT: Files = {
  'README.md': README,
  'go.mod': 'module example.org/lending\n\ngo 1.22\n',
  'main.go': `package main

import "example.org/lending/loans"

func main() {
	println(loans.Fine(loans.Loan{BookID: 1, DaysLate: 3}))
}
`,
  'loans/loans.go': `// Package loans works out fines.
package loans

// Loan is one book lent to one member.
type Loan struct {
	BookID   int
	DaysLate int
}

// Fine is what is owed, in cents.
func Fine(loan Loan) int {
	return max(loan.DaysLate, 0) * 25
}
`,
};

export const RUST_PROJECT: Files = {
  'README.md': README,
  '.gitignore': 'target\n',
  'Cargo.toml': '[package]\nname = "lending"\nversion = "0.3.0"\nedition = "2021"\n\n[dependencies]\n',
  'Cargo.lock': 'version = 4\n\n[[package]]\nname = "lending"\nversion = "0.3.0"\n',
  'src/lib.rs': `/// What is owed, in cents.
pub fn fine(days_late: u32) -> u32 {
    days_late * 25
}

#[test]
fn two_days() {
    assert_eq!(fine(2), 50);
}
`,
};

export const OFFICE_FILES: Files = {
  'README.md': '# Branch records\n\nThe catalogue, the loans and the opening hours of the library.\n',
  'hours.txt': 'Monday to Friday: 9 to 18\nSaturday: 10 to 14\nSunday: closed\n',
  'archive/hours-2024.txt': 'Monday to Friday: 9 to 18\nSaturday: 10 to 14\nSunday: closed\n',
  'data/authors.json': JSON.stringify(AUTHORS, null, 2),
  'data/books.csv': csv(BOOKS),
  'data/loans.csv': csv(LOANS),
};

/** Linked Markdown notes, one for each of 30 books. */
export const NOTES: Files = Object.fromEntries(
  BOOKS.slice(0, 30).map((book, index): [string, string] => {
    const title = (n: number): string => BOOKS[n % 30]?.title.split(',')[0] ?? '';
    const slug: string = `${book.genre}/${title(index).toLowerCase().replaceAll(' ', '-')}`;
    const head: string = `---\ntitle: ${title(index)}\ntype: note\npermalink: main/${slug}\ntags:\n- ${book.genre}\n---\n`;
    const facts: string = `- [year] First printed in ${book.year}\n- [price] A copy costs ${book.price}\n`;
    return [`${slug}.md`, `${head}\n# ${title(index)}\n\n${facts}- shelved_beside [[${title(index + 1)}]]\n`];
  }),
);
