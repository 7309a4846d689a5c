// Binary files are written by Python libraries.
// Each script takes the file to write as its argument, and its data on stdin.

export const WRITE_DUCKDB: string = `
import duckdb, sys
db = duckdb.connect(sys.argv[1])
db.execute(sys.stdin.read())
db.close()
`;

export const WRITE_WORKBOOK: string = `
import json, openpyxl, sys
book = openpyxl.Workbook()
book.remove(book.active)
for name, records in json.load(sys.stdin).items():
    sheet = book.create_sheet(name)
    sheet.append(list(records[0]))
    for record in records:
        sheet.append(list(record.values()))
book.save(sys.argv[1])
`;

export const WRITE_REPORT: string = `
import docx, json, sys
books = json.load(sys.stdin)
report = docx.Document()
report.core_properties.title = "Annual report"
report.add_heading("Annual report", 0)
for genre in sorted({book["genre"] for book in books}):
    report.add_heading(genre.title(), 1)
    for book in books:
        if book["genre"] == genre:
            report.add_paragraph(f"The library bought {book['title']}, first printed in {book['year']}.")
table = report.add_table(0, 2)
for row in [("Title", "Price"), *((book["title"], book["price"]) for book in books[:8])]:
    for cell, value in zip(table.add_row().cells, row):
        cell.text = str(value)
report.save(sys.argv[1])
`;
