typedef ELEMENT element;
