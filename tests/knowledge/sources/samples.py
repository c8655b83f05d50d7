"""Files of our own making."""

import io
import zipfile

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def pdf(*pages, locked=False):
    """Each page is a list of (size, text), set from the top down. A size of 0 leaves a line empty."""
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(), font]
    for lines in pages:
        height, drawing = 800, "BI /W 1 /H 1 /CS /G /BPC 8 ID x EI\n"
        for size, text in lines:
            height -= (size or 11) * 1.2
            drawing += f"BT /F {size} Tf 50 {height} Td ({text}) Tj ET\n" if size else ""
        page = "/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<<{page}/Contents {len(objects) + 2} 0 R>>".encode())
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}endstream".encode("cp1252"))
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]" if locked else ""
    written, table = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(written):010} 00000 n \n"
        written += b"%d 0 obj\n%s\nendobj\n" % (number, each)
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{table}trailer<</Size {size}/Root 1 0 R{lock}>>\nstartxref\n{len(written)}\n%%EOF"
    return bytes(written) + end.encode()


def docx(*paragraphs, padding=0):
    """Each paragraph is (style, text)."""
    body = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'
        for style, text in paragraphs
    )
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        part.write(f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'.encode())
        for _ in range(padding):
            part.write(b" " * 1_000_000)
    return file.getvalue()
